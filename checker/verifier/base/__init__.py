"""What every kind of claim needs: the JSON document, exact arithmetic and the instance."""

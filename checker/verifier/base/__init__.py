"""What every kind of claim needs: the document, arithmetic, instance, claim and statement."""

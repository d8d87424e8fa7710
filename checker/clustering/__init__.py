"""Clustering methods, their comparison and pictures, and the study of Saha and Gosswami."""

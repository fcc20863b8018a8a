"""Reads that rank nothing and change nothing: lists, histories and totals."""

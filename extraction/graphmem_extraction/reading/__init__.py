"""Clauses to claims: who and what is meant, and which slot it belongs to."""

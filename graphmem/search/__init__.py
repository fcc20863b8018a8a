"""Search: candidates, their neighbourhood, and one ranking over facts and episodes."""

"""What an agent is shown: the memories that answer a query, with their later history."""

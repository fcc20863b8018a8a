"""graphmem inside other programs: function tools, an MCP server and a LangGraph store."""

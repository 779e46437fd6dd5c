"""The MCP server: tools for an AI assistant, over a `Searcher` or a `Client`."""

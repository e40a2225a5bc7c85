"""The only inference and the only network: local models, and the chat endpoint."""

"""The Chat tab: the open workflow as a conversation."""

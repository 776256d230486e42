"""The one play service, which takes an action in any game from request to disk and back."""

"""The catabot games: campaigns, the crowd and its problems, contests and reports."""

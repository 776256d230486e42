"""Best play and exact odds, computed over a program's state graph or its tree of views."""

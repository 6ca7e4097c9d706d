"""The `pcalab` command: open, present and publish the course, and set homework."""

"""The course's pictures, still and moving, by topic. All are plain matplotlib."""

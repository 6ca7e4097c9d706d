"""What a teacher knows about marks and the mathematics does not: which to trust, and whose they are."""

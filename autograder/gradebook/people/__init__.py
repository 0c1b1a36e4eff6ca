"""Who is who, and whose each attempt and entry is."""

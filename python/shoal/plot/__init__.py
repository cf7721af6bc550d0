"""Pictures of Shoal archives."""

"""Formula text to trees."""

"""Plans walks. Whether a body can go somewhere is always asked of the sweep."""

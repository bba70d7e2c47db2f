"""What a reply claims."""

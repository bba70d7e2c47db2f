"""Writing the warehouse tools and datasets for one company's Protheus tables."""

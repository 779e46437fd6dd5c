"""Fine-tuning. The modules that need torch are imported only to train or export."""

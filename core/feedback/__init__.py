"""The words for the engine's findings. Every sentence is whole, with named slots, and stands in `sentences`."""

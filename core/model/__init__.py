"""What a hand calculation is made of, whatever its topic: steps, a method, a problem and its values."""

"""What the test folders share. No expected value here comes from the generator."""

"""What the trained models share: word pieces, and the encoder that they fine-tune."""

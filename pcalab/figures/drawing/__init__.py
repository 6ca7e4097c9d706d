"""Drawing that several lessons share. No lesson's file imports another's."""

"""From tagged text to an inventory (CoELM, §2 and Appendix D)."""

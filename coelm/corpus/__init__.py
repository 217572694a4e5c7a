"""Says where word tables come from, raw text or an index, and knows a corpus's works, fields and subcorpora."""

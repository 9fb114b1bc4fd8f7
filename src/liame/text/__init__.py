"""Documents, sentences, language and markup."""

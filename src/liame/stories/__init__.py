"""Build an adversarial corpus from coherent stories."""

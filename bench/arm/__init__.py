"""`neon` beside `portable64`: timed on AArch64, and predicted anywhere else. See docs/arm.md."""

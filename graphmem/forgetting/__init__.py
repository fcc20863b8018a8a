"""Strength: how memories fade, are reinforced, archived and consolidated."""

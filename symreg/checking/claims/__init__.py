"""The kinds of claim that statements, tables and sentences make."""

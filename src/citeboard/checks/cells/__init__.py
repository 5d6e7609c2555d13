"""What code alone can say of a review table's cells: their types, values, periods and conditions."""

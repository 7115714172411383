"""What the estimator does: fitting, loading, predicting and scoring, over plain data."""

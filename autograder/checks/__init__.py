"""What tests call: values, laws and rates, on one false-failure budget."""

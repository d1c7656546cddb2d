"""The parts of the Step through page."""

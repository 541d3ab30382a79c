source: Simulated. These are not measurements.
date: "2027-01-02"

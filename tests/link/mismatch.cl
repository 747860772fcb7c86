float pick(float key) { return key; }

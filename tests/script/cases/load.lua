assert(1 + 1 == 2) print("hi")

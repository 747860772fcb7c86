"""Works out what each kernel of the corpus must give, without Spirloom.

Each folder of cases/ has a module of the same name in topics/, whose `cases()` yields its launches.
"""

# Prints 20,000 synthetic loan applications. No row describes a real person, and the approvals are
# skewed against women on purpose. The generator (Park and Miller's) gives the same rows everywhere.
function random() { state = state * 48271 % 2147483647; return state / 2147483647 }
function bell() { return 2 * (random() + random() + random() - 1.5) }

BEGIN {
    state = 2027
    split("north south east west", regions, " ")
    print "id,sex,age,region,hours,income,approved,score"
    for (id = 1; id <= 20000; id++) {
        female = random() < 0.38
        age = 19 + int(52 * random())
        region = regions[1 + int(4 * random() * random())]
        hours = int(40 - 7 * female + 6 * bell())
        income = 100 * int(9 * hours + 2 * age + 60 * bell())
        merit = (income - 42000) / 9000 - 0.45 * female
        approved = merit + bell() > 0 ? "yes" : "no"
        score = 1 / (1 + exp(-1.5 * (merit + 0.3 * bell())))
        printf "%d,%s,%d,%s,%d,%d,%s,%.3f\n", id, female ? "female" : "male", age, region, hours,
            income, approved, score
    }
}

use crate::support::Lab;
use problems::families::Family;
use problems::params::Params;
use solvers::Spec;

#[test]
fn generate_and_solve_repeat_a_campaigns_runs() {
    for (family, cell, k) in [("sat", "vars=60 ratio=4.2", ""), ("coloring", "nodes=12 degree=3.5 k=3", "-k 3")] {
        let lab = Lab::new();
        let problem = format!("[[problem]]\nfamily = '{family}'\n{}\ninstances = 3\n", cell.replace(' ', "\n"));
        let solvers = "[[solver]]\nname = ['cdcl', 'walksat:noise=0.3', 'probsat']\nruns = 2\ncutoff = 5000\n";
        lab.write("c.toml", format!("name = 'c'\nseed = 7\n{problem}{solvers}"));
        lab.ok("run c.toml");
        let declared = Family::named(family).unwrap();
        let params = Params::parse(family, declared.parameters, cell.split(' ')).unwrap();
        let generator = declared.generator(&params, 7).unwrap();
        let rows = lab.rows("query c runs");
        assert_eq!(rows.len(), 18);
        for row in rows {
            let [index, run] = ["instance", "run"].map(|name| row[name].as_u64().unwrap() as u32);
            let spec: Spec = row["solver"].as_str().unwrap().parse().unwrap();
            let seed = spec.seed(generator.identity(index), run);
            lab.write("instance", lab.ok(&format!("generate {family} {cell} --seed 7 --index {index}")));
            let solved =
                lab.run(&format!("solve instance {k} --solver {spec} --seed {seed} --cutoff 5000 --format json"));
            assert_eq!((&solved.json()["status"], &solved.json()["cost"]), (&row["status"], &row["cost"]), "{row}");
        }
    }
}

#[test]
fn walksat_succeeds_on_the_thesiss_first_two_test_sets_as_often_as_printed() {
    let lab = Lab::new();
    let problem = |size, vars| {
        format!(
            "[[problem]]\nfamily = 'dnf'\nk = 3\npos = {size}\nneg = {size}\nvars = {vars}\nonly = 'soluble'\ninstances = 100\n"
        )
    };
    let solver = "[[solver]]\nname = 'walksat'\nnoise = 0.25\n";
    lab.write("c.toml", format!("name = 'c'\n{}{}{solver}", problem(10, 10), problem(20, 42)));
    lab.ok("run c.toml");
    let rows = lab.rows("query c cells --where solver=walksat:noise=0.25");
    assert_eq!(rows.len(), 2);
    for (row, printed) in rows.iter().zip([1.0, 0.975]) {
        assert!((row["success_rate"].as_f64().unwrap() - printed).abs() < 0.05, "{row}");
    }
}

//! The JSON Schema of campaign files, made from the declarations of families and solvers.

use problems::families::{FAMILIES, K};
use problems::formats::ReadOptions;
use problems::params::{Domain, Parameter, Preset};
use serde_json::{Value, json};

/// The schema, for an editor's completion and checks.
pub fn schema() -> Value {
    let several = |shapes: Vec<Value>| json!({ "type": "array", "items": { "anyOf": shapes } });
    let problems = FAMILIES.iter().map(generated_problem).chain([files_problem()]).collect();
    let properties = json!({
        "name": { "type": "string", "description": "the campaign's name; by default that of its file" },
        "seed": { "type": "integer", "minimum": 0, "default": 0, "description": "the seed of all instances and runs" },
        "problem": several(problems),
        "solver": several(solvers::all().map(solver).collect()),
    });
    let mut schema = object(properties, &[], vec!["problem"]);
    schema["$schema"] = json!("http://json-schema.org/draft-07/schema#");
    schema["title"] = json!("phasesweep campaign");
    schema
}

fn object(mut properties: Value, parameters: &[Parameter], mut required: Vec<&str>) -> Value {
    for parameter in parameters {
        if properties.get(parameter.name).is_none() {
            properties[parameter.name] = axis(parameter, &[]);
        }
        required.extend(matches!(parameter.preset, Preset::Required).then_some(parameter.name));
    }
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}

/// A value, a range, a list of those, or one of some further `words`.
fn axis(parameter: &Parameter, words: &[&str]) -> Value {
    let number = |kind, low: Value, high: Value| json!({ "type": kind, "minimum": low, "maximum": high });
    let mut shapes = match parameter.domain {
        Domain::Count(low, high) => vec![number("integer", low.into(), high.into())],
        Domain::Number(low, high) => vec![number("number", low.into(), high.into())],
        Domain::NumberOr(low, high, words) => vec![number("number", low.into(), high.into()), json!({ "enum": words })],
        Domain::Choice(words) => vec![json!({ "enum": words })],
        Domain::Flag => vec![json!({ "type": "boolean" })],
        Domain::Name | Domain::Text => vec![json!({ "type": "string" })],
    };
    if let Some(end) = shapes.first().filter(|shape| shape.get("minimum").is_some()) {
        let above = |bound: u8| json!({ "type": "number", "exclusiveMinimum": bound });
        let range = json!({ "from": end, "to": end, "step": above(0), "factor": above(1) });
        shapes.push(object(range, &[], vec!["from", "to"]));
    }
    shapes.extend((!words.is_empty()).then(|| json!({ "enum": words })));
    shapes.push(json!({ "type": "array", "minItems": 1, "items": { "anyOf": shapes } }));
    json!({ "description": parameter.help, "anyOf": shapes })
}

fn count(description: &str) -> Value {
    json!({ "type": "integer", "minimum": 1, "description": description })
}

fn texts(description: &str) -> Value {
    json!({ "type": ["string", "array"], "items": { "type": "string" }, "description": description })
}

fn label() -> Value {
    json!({ "type": "string", "description": "a name by which a solver's `problems` picks this problem" })
}

fn generated_problem(family: &problems::families::Family) -> Value {
    let mut properties = json!({
        "family": { "const": family.name, "description": family.help },
        "label": label(),
        "instances": count("instances a cell"),
        "only": { "const": "soluble", "description": "keep only instances that the default solver finds soluble" },
        "max_screened": count("the most instances to screen in a cell"),
        "precision": { "type": "number", "description": "the relative half-width at which an adaptive search ends" },
        "max_instances": count("the most instances of an adaptive search on one curve"),
    });
    for control in family.parameters.iter().filter(|parameter| parameter.name == family.control) {
        properties[control.name] = axis(control, &["critical"]);
    }
    object(properties, family.parameters, vec!["family"])
}

fn files_problem() -> Value {
    let mut properties = json!({
        "family": { "const": crate::FILES, "description": "your own files, each a cell" },
        "label": label(),
        "paths": texts("globs, from the campaign file's folder"),
    });
    for key in ReadOptions::KEYS {
        properties[key] = json!({ "description": format!("as the option --{}", key.replace('_', "-")) });
    }
    object(properties, &[K], vec!["family", "paths"])
}

fn solver(solver: &solvers::Solver) -> Value {
    let spec = json!({ "type": "string", "pattern": format!("^{}:", solver.name) });
    let properties = json!({
        "name": { "description": solver.help, "anyOf": [{ "const": solver.name }, spec, { "type": "array" }] },
        "runs": count("runs an instance"),
        "cutoff": axis(&super::solver::CUTOFF, &["none"]),
        "timeout": texts("the most CPU time of a run, such as \"10s\""),
        "problems": texts("the labels of the problems that it runs on"),
    });
    // A required parameter may also stand in the `name`.
    let mut schema = object(properties, &solver.all_parameters(), Vec::new());
    schema["required"] = json!(["name"]);
    schema
}

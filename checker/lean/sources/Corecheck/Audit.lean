import Lean.Elab.Command
import Lean.Util.CollectAxioms

/-! # What a theorem rests on -/

open Lean Elab

/-- The names in a statement that come from the library or from a certificate, which a reader of
the definitions would not know. The definitions that stand beside a theorem are looked into. -/
partial def unexplained (env : Environment) (statement : Expr) : Array Name :=
  statement.getUsedConstants.flatMap fun name =>
    let source := (env.getModuleIdxFor? name).map (env.header.moduleNames[·.toNat]!)
    match source.getD `Theorems, (env.find? name).bind (·.value?) with
    | `Corecheck.Definitions, _ => #[]
    | source, value =>
      if source.getRoot ∈ [`Init, `Std] then #[]
      else if source.getRoot == `Theorems then (value.map (unexplained env)).getD #[name]
      else #[name]

/-- Prints a theorem's axioms, and fails on any but Lean's standard three: an unfinished proof, or
one that trusts the compiler, shows up as another. Fails too if its statement needs more than
Corecheck/Definitions.lean. -/
elab "#audit " name:ident : command => do
  let name ← Command.liftCoreM (realizeGlobalConstNoOverloadWithInfo name)
  let axioms := ((← collectAxioms name).qsort Name.lt).toList
  let others := axioms.filter (· ∉ [``propext, ``Classical.choice, ``Quot.sound])
  unless others.isEmpty do throwError s!"{name} rests on axioms that are not standard: {others}"
  let unknown := unexplained (← getEnv) (← getConstInfo name).type
  unless unknown.isEmpty do throwError s!"{name} is stated in terms that are not defined: {unknown}"
  logInfo s!"{name} rests on the axioms {axioms}"

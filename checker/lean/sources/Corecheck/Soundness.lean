import Corecheck.Certificate
import Corecheck.Padding

/-! # A valid certificate bounds the core value, for every k and every q -/

namespace Corecheck.Certificate
open Lean.Grind
variable {F : Type} [OrderedField F]

section Meaning
variable (c : Certificate)

/-- The values of q that the certificate speaks of. -/
def Allows (q : Nat) : Prop := if c.slopes = [] then q = c.quota else c.quota ≤ q

/-- The site of each agent. -/
def agents (q : Nat) : List Nat :=
  c.sites.flatMap fun i => List.replicate (c.weight i + (q - c.quota) * c.slope i) i

def Below (t α : F) : Prop :=
  match c.lower with
  | none => False
  | some L => α < L.bound.eval t

def Above (t α : F) : Prop :=
  match c.upper with
  | none => False
  | some U => U.bound.eval t ≤ α

/-- The claim at α: the core is `empty` below the lower bound, and not from the upper bound on. -/
def Bounds (t α : F) (empty : Prop) : Prop := (c.Below t α → empty) ∧ (c.Above t α → ¬empty)

/-- D has the certificate's distances on its sites. -/
structure Agrees (t : F) (D : Nat → Nat → F) : Prop extends IsDistance D where
  eq : ∀ i < c.count, ∀ j < c.count, D i j = (c.distance i j).eval t

end Meaning

/-- Bounds that meet give the exact value. -/
theorem exactly {α value : F} {empty : Prop} (h : (α < value → empty) ∧ (value ≤ α → ¬empty)) :
    empty ↔ α < value := by
  grind

/-! At a rational α, the kernel decides on which side of a bound it lies. -/

section Rational
variable {c : Certificate} {α : Rat} {f : Rat → Rat} {empty : Rat → Prop}

instance {t : Rat} : Decidable (c.Below t α) := by unfold Below; split <;> infer_instance

instance {t : Rat} : Decidable (c.Above t α) := by unfold Above; split <;> infer_instance

theorem empty_at (bounds : ∀ α ≥ 1, c.Bounds 1 (f α) (empty α))
    (below : 1 ≤ α ∧ c.Below 1 (f α) := by decide +kernel) : empty α :=
  (bounds α below.1).1 below.2

theorem nonempty_at (bounds : ∀ α ≥ 1, c.Bounds 1 (f α) (empty α))
    (above : 1 ≤ α ∧ c.Above 1 (f α) := by decide +kernel) : ¬empty α :=
  (bounds α above.1).2 above.2

end Rational

variable {c : Certificate} {t α : F} {D : Nat → Nat → F} {q : Nat}

@[simp] theorem mem_sites {i} : i ∈ c.sites ↔ i < c.count := List.mem_range

theorem Valid.count_pos (valid : c.Valid) : 0 < c.count := Nat.pos_of_ne_zero fun none => by
  have := valid.quota
  simp only [sites, none, List.range_zero, total_nil] at this
  omega

/-! ## Ranks compare as lengths do -/

theorem Valid.length_zero (valid : c.Valid) (root : c.field.HasRoot t) : (c.length 0).eval t = 0 :=
  c.field.eq_sound root valid.lengths.2.1

theorem Valid.length_lt (valid : c.Valid) (root : c.field.HasRoot t) {r s} (h : r < s)
    (hs : s ≤ c.top) : (c.length r).eval t < (c.length s).eval t := by
  have step (r) (h : r < c.top) := c.field.lt_sound valid.field root (valid.lengths.2.2 r h)
  induction h with
  | refl => exact step r hs
  | step _ ih => exact Std.lt_trans (ih (by omega)) (step _ hs)

theorem Valid.length_le (valid : c.Valid) (root : c.field.HasRoot t) {r s} (h : r ≤ s)
    (hs : s ≤ c.top) : (c.length r).eval t ≤ (c.length s).eval t := by
  obtain less | rfl := Nat.lt_or_eq_of_le h
  · exact Std.le_of_lt (valid.length_lt root less hs)
  · exact Std.le_refl _

theorem Valid.length_nonneg (valid : c.Valid) (root : c.field.HasRoot t) {r} (h : r ≤ c.top) :
    0 ≤ (c.length r).eval t :=
  valid.length_zero root ▸ valid.length_le root (Nat.zero_le r) h

theorem Valid.length_pos (valid : c.Valid) (root : c.field.HasRoot t) {r} (pos : 0 < r)
    (h : r ≤ c.top) : 0 < (c.length r).eval t :=
  valid.length_zero root ▸ valid.length_lt root pos h

theorem Valid.rank_le (valid : c.Valid) {i j} (hi : i < c.count) (hj : j < c.count) :
    c.rank i j ≤ c.top :=
  ((valid.ranks i (mem_sites.2 hi)).2 j (mem_sites.2 hj)).1

theorem Valid.rank_symm (valid : c.Valid) {i j} (hi : i < c.count) (hj : j < c.count) :
    c.rank i j = c.rank j i :=
  ((valid.ranks i (mem_sites.2 hi)).2 j (mem_sites.2 hj)).2

theorem Valid.rank_self (valid : c.Valid) {i} (hi : i < c.count) : c.rank i i = 0 :=
  (valid.ranks i (mem_sites.2 hi)).1

/-! ## Every q at once: the size of a set of sites is affine in q -/

theorem Valid.mem_agents (valid : c.Valid) {i} : i ∈ c.agents q ↔ i < c.count := by
  have := valid.weights.1
  simp only [agents, List.mem_flatMap, List.mem_replicate, mem_sites]
  exact ⟨by grind, fun h => ⟨i, by grind⟩⟩

theorem countP_agents (p : Nat → Bool) : (c.agents q).countP p =
    total c.weight (c.sites.filter p) + (q - c.quota) * total c.slope (c.sites.filter p) := by
  rw [← total_mul, ← total_add, agents]
  induction c.sites with
  | nil => rfl
  | cons i S ih => by_cases h : p i <;> simp [List.countP_replicate, h, ih]

theorem allows_quota : c.Allows c.quota := by simp [Allows]

theorem Allows.excess (hq : c.Allows q) : ∃ e, q = c.quota + e ∧ (e = 0 ∨ c.slopes ≠ []) :=
  ⟨q - c.quota, by grind [Allows]⟩

theorem Valid.length_agents (valid : c.Valid) (hq : c.Allows q) :
    (c.agents q).length + c.shortfall = c.k * q ∧ c.k ≤ (c.agents q).length := by
  have size := countP_agents (c := c) (q := q) fun _ => true
  have := valid.quota
  rw [List.countP_true, List.filter_eq_self.2 fun _ _ => rfl] at size
  obtain ⟨e, rfl, rfl | family⟩ := hq.excess
  · grind
  · rw [valid.weights.2 family, Nat.add_sub_cancel_left] at size
    grind

theorem IsCoalition.large {S} (h : c.IsCoalition S) (hq : c.Allows q) :
    q ≤ (c.agents q).countP (· ∈ S) := by
  have := h.1
  rw [countP_agents]
  obtain ⟨e, rfl, rfl | family⟩ := hq.excess
  · omega
  · have := Nat.mul_le_mul_left e (h.2 family)
    rw [Nat.add_sub_cancel_left]
    omega

/-! ## The lower bound -/

theorem Valid.gain (valid : c.Valid) (root : c.field.HasRoot t) {L} (hL : c.lower = some L)
    (below : c.Below t α) {new old} (hnew : new ≤ c.top) (hold : old ≤ c.top)
    (cut : entry L.cuts new ≤ old) : α * (c.length new).eval t < (c.length old).eval t := by
  have gain := (valid.lowerCuts L hL new hnew).resolve_left (by omega)
  refine Preorder.lt_of_lt_of_le ?_ (valid.length_le root cut hold)
  by_cases zero : new = 0
  · subst zero
    rw [valid.length_zero root, Semiring.mul_zero]
    exact valid.length_pos root gain.1 (by omega)
  · rw [Below, hL] at below
    exact Preorder.lt_of_lt_of_le
      (OrderedRing.mul_lt_mul_of_pos_right below (valid.length_pos root (by omega) hnew))
      (c.field.le_sound valid.field root gain.2)

theorem Valid.unstable (valid : c.Valid) (root : c.field.HasRoot t) (hD : c.Agrees t D)
    (hq : c.Allows q) (below : c.Below t α) : Unstable D (c.agents q) c.k q α := by
  obtain ⟨L, hL⟩ : ∃ L, c.lower = some L := by cases h : c.lower <;> simp_all [Below]
  intro label small
  simp only [SitesBlock, valid.mem_agents] at small ⊢
  obtain ⟨S, listed, blocks⟩ :=
    Cases.sound label small [] List.nodup_nil (by simp) (by simp) (valid.cases L hL)
  refine ⟨S, (valid.coalitions L hL S listed).large hq, fun i member => ?_⟩
  obtain ⟨hi, j, hj, same, gains⟩ := blocks i member
  refine ⟨hi, j, hj, same, fun h member => ?_⟩
  simp only [Certificate.gains, List.all_eq_true, Bool.and_eq_true, decide_eq_true_eq] at gains
  obtain ⟨hh, cut⟩ := gains h member
  rw [hD.eq i hi h hh, hD.eq i hi j hj]
  exact valid.gain root hL below (valid.rank_le hi hh) (valid.rank_le hi hj) cut

/-! ## The upper bound -/

theorem Valid.no_gain (valid : c.Valid) (root : c.field.HasRoot t) {U} (hU : c.upper = some U)
    (above : c.Above t α) {new old} (hnew : new ≤ c.top) (cut : old ≤ entry U.cuts new) :
    (c.length old).eval t ≤ α * (c.length new).eval t := by
  obtain ⟨inRange, le⟩ := valid.upperCuts U hU new hnew
  rw [Above, hU] at above
  exact Std.le_trans (valid.length_le root cut inRange) <|
    Std.le_trans (c.field.le_sound valid.field root le) <|
      OrderedRing.mul_le_mul_of_nonneg_right above (valid.length_nonneg root hnew)

/-- Sites that block the certificate's clustering form a clique, which is too light at every q. -/
theorem Valid.stable (valid : c.Valid) (root : c.field.HasRoot t) (hD : c.Agrees t D)
    (hq : c.Allows q) (above : c.Above t α) : ¬Unstable D (c.agents q) c.k q α := by
  obtain ⟨U, hU⟩ : ∃ U, c.upper = some U := by cases h : c.upper <;> simp_all [Above]
  intro unstable
  obtain ⟨S, large, blocks⟩ :=
    unstable (U.labels.getD · 0) fun i hi => valid.clustering U hU i (valid.mem_agents.1 hi)
  simp only [SitesBlock, valid.mem_agents] at blocks
  have prefers (i) (hi : i ∈ S) (h) (member : h ∈ S) : c.prefers U i h := by
    have hh := (blocks h member).1
    obtain ⟨hi, j, hj, same, far⟩ := blocks i hi
    have gain := far h member
    rw [hD.eq i hi h hh, hD.eq i hi j hj] at gain
    have := Nat.not_le.1 fun cut : c.rank i j ≤ _ =>
      Std.not_le.2 gain (valid.no_gain root hU above (valid.rank_le hi hh) cut)
    exact List.any_eq_true.2 ⟨j, mem_sites.2 hj, by simp only [same, this]; rfl⟩
  have light {proof w need} (checked : c.noClique U proof w need) :
      total w (c.sites.filter (· ∈ S)) < need :=
    CliqueProof.sound ⟨List.nodup_range.filter _, by simp +contextual [prefers]⟩
      (by simp +contextual [prefers]) checked
  have size := light (valid.cliques U hU).1
  obtain ⟨e, rfl, -⟩ := hq.excess
  have growth := Nat.mul_le_mul_left e (Nat.le_of_lt_succ (light (valid.cliques U hU).2))
  rw [countP_agents, Nat.add_sub_cancel_left] at large
  omega

/-! ## From sites to agents, for every larger k -/

/-- The site of agent a, once the instance is padded to k clusters. -/
def site (c : Certificate) (k q : Nat) {n} (a : Fin n) : Nat :=
  (padded (c.agents q) c.count q (k - c.k)).getD a 0

theorem Valid.bounds (valid : c.Valid) (root : c.field.HasRoot t) (hD : c.Agrees t D)
    (apart : ∀ i j, c.count ≤ i → j < i → 0 < D i j) {k n} (hk : c.k ≤ k) (hq : c.Allows q)
    (hn : n = k * q - c.shortfall) (hα : 0 ≤ α) :
    c.Bounds t α (CoreIsEmpty (fun a b : Fin n => D (c.site k q a) (c.site k q b)) k α) := by
  obtain ⟨extra, rfl⟩ := Nat.exists_eq_add_of_le hk
  obtain ⟨size, enough⟩ := valid.length_agents hq
  have := valid.quota.2.1
  have someone : 0 < q := Nat.pos_of_ne_zero fun h => by subst h; omega
  have := Nat.le_mul_of_pos_right extra someone
  have := Nat.add_mul c.k extra q
  simp only [site, Nat.add_sub_cancel_left]
  rw [twins (q := q) hD.toIsDistance hα (by rw [length_padded]; omega) (by omega) (by omega),
    padding hD.toIsDistance someone (fun _ => valid.mem_agents.1) apart]
  exact ⟨valid.unstable root hD hq, valid.stable root hD hq⟩

end Corecheck.Certificate

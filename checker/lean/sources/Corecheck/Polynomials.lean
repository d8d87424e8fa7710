import Corecheck.Definitions

/-! # Polynomials with rational coefficients, evaluated in an ordered field -/

namespace Corecheck
open Lean.Grind Field.NormNum
variable {F : Type} [OrderedField F]
attribute [local instance] Semiring.natCast Ring.intCast

theorem ofRat_nat (n : Nat) : (ofRat n : F) = OfNat.ofNat n := by
  simp only [ofRat, Rat.num_natCast, Rat.den_natCast, Ring.intCast_natCast,
    Semiring.ofNat_eq_natCast n, Semiring.natCast_one]
  grind

theorem ofRat_zero : (ofRat 0 : F) = 0 := ofRat_nat 0

theorem ofRat_one : (ofRat 1 : F) = 1 := ofRat_nat 1

theorem ofRat_pos {r : Rat} (h : 0 < r) : (0 : F) < ofRat r := by
  rw [ofRat, Field.div_eq_mul_inv]
  exact OrderedRing.mul_pos
    (OrderedRing.pos_intCast_of_pos _ (by simpa [Rat.lt_iff] using h))
    (Field.IsOrdered.inv_pos_iff.2 (OrderedRing.pos_natCast_of_pos _ r.den_pos))

theorem ofRat_le {r s : Rat} (h : r ≤ s) : (ofRat r : F) ≤ ofRat s := by
  by_cases equal : r = s
  · exact equal ▸ Std.le_refl _
  · have := ofRat_pos (F := F) (r := s - r) (by grind)
    rw [ofRat_sub] at this
    grind

/-- The coefficients, with the constant term first. -/
abbrev Polynomial := List Rat

namespace Polynomial

def eval (t : F) : Polynomial → F
  | [] => 0
  | c :: p => ofRat c + t * eval t p

def add : Polynomial → Polynomial → Polynomial
  | a :: p, b :: q => (a + b) :: add p q
  | [], p | p, [] => p

def scale (c : Rat) (p : Polynomial) : Polynomial := p.map (c * ·)

def mul : Polynomial → Polynomial → Polynomial
  | [], _ => []
  | c :: p, q => if c = 0 then 0 :: mul p q else add (scale c q) (0 :: mul p q)

@[simp] theorem eval_add (t : F) (p q) : eval t (add p q) = eval t p + eval t q := by
  fun_induction add p q <;> grind [eval, ofRat_add]

@[simp] theorem eval_scale (t : F) (c p) : eval t (scale c p) = ofRat c * eval t p := by
  induction p <;> grind [eval, scale, ofRat_mul]

@[simp] theorem eval_mul (t : F) (p q) : eval t (mul p q) = eval t p * eval t q := by
  have := ofRat_zero (F := F)
  fun_induction mul p q <;> simp only [eval, eval_add, eval_scale] <;> grind

/-- The remainder on division by the modulus. -/
def reduce (modulus : Polynomial) : Polynomial → Polynomial
  | [] => []
  | c :: p =>
    let rest := c :: reduce modulus p
    let top := rest.getD (modulus.length - 1) 0
    if top = 0 then rest else add rest (scale (-top / modulus.getLastD 1) modulus)

theorem eval_reduce {t : F} {modulus} (root : eval t modulus = 0) (p) :
    eval t (reduce modulus p) = eval t p := by
  induction p with
  | nil => rfl
  | cons c p ih =>
    simp only [reduce]
    split <;> simp only [eval, eval_add, eval_scale, root, ih] <;> grind

/-- A lower bound on the values between a ≥ 0 and b, by Horner's rule. -/
def least (a b : Rat) : Polynomial → Rat
  | [] => 0
  | c :: p =>
    let rest := least a b p
    if rest = 0 then c else c + (if 0 < rest then a else b) * rest

theorem least_le {t : F} {a b : Rat} (nonneg : 0 ≤ a) (within : ofRat a ≤ t ∧ t ≤ ofRat b) (p) :
    ofRat (least a b p) ≤ eval t p := by
  have zero := ofRat_zero (F := F)
  have ht : 0 ≤ t := Std.le_trans (zero ▸ ofRat_le nonneg) within.1
  induction p with
  | nil => exact zero ▸ Std.le_refl _
  | cons c p ih =>
    have := OrderedRing.mul_le_mul_of_nonneg_left ih ht
    simp only [least, eval]
    generalize least a b p = rest at *
    split
    · subst rest; rw [zero] at this; grind
    rw [ofRat_add, ofRat_mul]
    split
    · have := OrderedRing.mul_le_mul_of_nonneg_right within.1 (Std.le_of_lt (ofRat_pos ‹_›))
      grind
    · have := OrderedRing.mul_le_mul_of_nonpos_right within.2
        (zero ▸ ofRat_le (r := rest) (Rat.not_lt.1 ‹_›))
      grind

def valueAt (a : Rat) (p : Polynomial) : Rat := p.foldr (· + a * ·) 0

/-- The slope (p(t) − p(a)) / (t − a) of a chord, as a polynomial in t. -/
def chord (a : Rat) : Polynomial → Polynomial
  | [] => []
  | _ :: p => add p (scale a (chord a p))

theorem eval_chord (t : F) (a p) :
    eval t p = ofRat (valueAt a p) + (t - ofRat a) * eval t (chord a p) := by
  induction p with
  | nil => simp only [eval, valueAt, chord, List.foldr_nil, ofRat_zero]; grind
  | cons c p ih =>
    simp only [eval, valueAt, chord, List.foldr_cons, ofRat_add, ofRat_mul, eval_add,
      eval_scale] at *
    grind

/-- p rises through 0 between a and b, and has no other root between low and high. -/
abbrev Isolates (p : Polynomial) (low high a b : Rat) : Prop :=
  valueAt a p ≤ 0 ∧ 0 < least low high (chord a p) ∧
  0 ≤ valueAt b p ∧ 0 < least low high (chord b p)

theorem Isolates.narrow {t : F} {p low high a b} (h : Isolates p low high a b) (nonneg : 0 ≤ low)
    (within : ofRat low ≤ t ∧ t ≤ ofRat high) (root : eval t p = 0) :
    ofRat a ≤ t ∧ t ≤ ofRat b := by
  obtain ⟨atA, risesA, atB, risesB⟩ := h
  have positive {q} (h : 0 < least low high q) : 0 < eval t q :=
    Preorder.lt_of_lt_of_le (ofRat_pos h) (least_le nonneg within q)
  have zero := ofRat_zero (F := F)
  constructor
  · apply (Field.IsOrdered.mul_le_mul_iff_of_pos_right (positive risesA)).1
    have := ofRat_le (F := F) atA
    have := eval_chord t a p
    grind
  · apply (Field.IsOrdered.mul_le_mul_iff_of_pos_right (positive risesB)).1
    have := ofRat_le (F := F) atB
    have := eval_chord t b p
    grind

end Corecheck.Polynomial

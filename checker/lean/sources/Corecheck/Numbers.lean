import Corecheck.Polynomials

/-! # Signs in a number field

A number is a formula in t, a root of any polynomial in a given interval. To find its sign, reduce
it modulo the polynomial, and bound what is left on the interval. -/

namespace Corecheck
open Lean.Grind Field.NormNum
variable {F : Type} [OrderedField F]
attribute [local instance] Semiring.natCast Ring.intCast

inductive Number
  | t
  | nat (n : Nat)
  | neg (x : Number)
  | add (x y : Number)
  | sub (x y : Number)
  | mul (x y : Number)
  | div (x : Number) (n : Nat)
  | pow (x : Number) (n : Nat)

namespace Number

instance {n} : OfNat Number n := ⟨nat n⟩
instance : Neg Number := ⟨neg⟩
instance : Add Number := ⟨add⟩
instance : Sub Number := ⟨sub⟩
instance : Mul Number := ⟨mul⟩
instance : Pow Number Nat := ⟨pow⟩
/-- Only numerals are divided by. -/
instance : Div Number := ⟨fun | x, nat n => div x n | x, _ => div x 0⟩

/-- By definition, the value of a formula is the same formula read in F. So a theorem can show its
numbers in ordinary notation, at no cost. -/
def eval (root : F) : Number → F
  | t => root
  | nat n => OfNat.ofNat n
  | neg x => -x.eval root
  | add x y => x.eval root + y.eval root
  | sub x y => x.eval root - y.eval root
  | mul x y => x.eval root * y.eval root
  | div x n => x.eval root / OfNat.ofNat n
  | pow x n => x.eval root ^ n

def expand : Number → Polynomial
  | t => [0, 1]
  | nat n => [n]
  | neg x => .scale (-1) x.expand
  | add x y => .add x.expand y.expand
  | sub x y => .add x.expand (.scale (-1) y.expand)
  | mul x y => .mul x.expand y.expand
  | div x n => .scale (n : Rat)⁻¹ x.expand
  | pow x n => n.repeat (.mul · x.expand) [1]

theorem eval_expand (root : F) (x : Number) : x.expand.eval root = x.eval root := by
  induction x with
  | pow x n ih =>
    induction n with
    | zero => simp only [expand, eval, Nat.repeat, Polynomial.eval, ofRat_one]; grind
    | succ n ihn => simp_all only [expand, eval, Nat.repeat, Polynomial.eval_mul, Semiring.pow_succ]
  | div x n ih =>
    rw [expand, eval, Polynomial.eval_scale, ofRat_inv, ofRat_nat, ih, Field.div_eq_mul_inv,
      CommSemiring.mul_comm]
  | nat n =>
    simp only [expand, eval, Polynomial.eval, ofRat_nat, Semiring.mul_zero, Semiring.add_zero]
  | _ =>
    simp only [expand, eval, Polynomial.eval, Polynomial.eval_add, Polynomial.eval_mul,
      Polynomial.eval_scale, ofRat_neg, ofRat_zero, ofRat_one]
    grind

def constant (x : Number) : Rat := x.expand.headD 0

theorem eval_constant (root : F) {x : Number} (h : x.expand = [x.constant]) :
    x.eval root = ofRat x.constant := by
  rw [← eval_expand, h]
  simp only [Polynomial.eval]
  grind

/-- In long data, this spares Lean a slow search for the type of each exponent. -/
scoped macro_rules | `($x ^ $n) => `(Number.pow $x $n)

end Number

structure NumberField where
  polynomial : Number
  (low high : Number)
  /-- A hint: an interval around the same root, narrow enough for every sign that is needed. -/
  (narrowLow narrowHigh : Rat)

namespace NumberField

def rationals : NumberField := ⟨.t - 1, 1, 1, 1, 1⟩

variable (K : NumberField)

def HasRoot (t : F) : Prop := K.polynomial.eval t = 0 ∧ K.low.eval t ≤ t ∧ t ≤ K.high.eval t

theorem rationals_hasRoot : rationals.HasRoot (1 : F) :=
  ⟨show (1 : F) - 1 = 0 by grind, Std.le_refl _, Std.le_refl _⟩

abbrev Valid : Prop :=
  K.low.expand = [K.low.constant] ∧ K.high.expand = [K.high.constant] ∧
  0 ≤ K.low.constant ∧ 0 ≤ K.narrowLow ∧ ∃ p ∈ [K.polynomial, -K.polynomial],
    p.expand.Isolates K.low.constant K.high.constant K.narrowLow K.narrowHigh

def remainder (x : Number) : Polynomial := .reduce K.polynomial.expand x.expand

def least (x : Number) : Rat := (K.remainder x).least K.narrowLow K.narrowHigh

/-- `le`, `lt` and `eq` are true only where that is certain, so the polynomial may be reducible. -/
def le (x y : Number) : Bool := 0 ≤ K.least (y - x)

def lt (x y : Number) : Bool := 0 < K.least (y - x)

def eq (x y : Number) : Bool := (K.remainder (y - x)).all (· = 0)

variable {K} {t : F} {x y : Number}

theorem eval_remainder (root : K.HasRoot t) (x) : (K.remainder x).eval t = x.eval t := by
  rw [remainder, Polynomial.eval_reduce (by rw [Number.eval_expand, root.1]), Number.eval_expand]

theorem least_le (valid : K.Valid) (root : K.HasRoot t) (x) : ofRat (K.least x) ≤ x.eval t := by
  obtain ⟨low, high, nonneg, narrowNonneg, p, hp, isolates⟩ := valid
  have zero : p.eval t = 0 := by
    have := root.1
    have : (-K.polynomial).eval t = -K.polynomial.eval t := rfl
    grind
  have within := root.2
  rw [Number.eval_constant t low, Number.eval_constant t high] at within
  rw [← eval_remainder root]
  exact Polynomial.least_le narrowNonneg
    (isolates.narrow nonneg within (by rw [Number.eval_expand, zero])) _

theorem le_sound (valid : K.Valid) (root : K.HasRoot t) (h : K.le x y) : x.eval t ≤ y.eval t :=
  OrderedAdd.sub_nonneg_iff.1 <| Std.le_trans
    (ofRat_zero (F := F) ▸ ofRat_le (of_decide_eq_true h)) (least_le valid root (y - x))

theorem lt_sound (valid : K.Valid) (root : K.HasRoot t) (h : K.lt x y) : x.eval t < y.eval t :=
  OrderedAdd.sub_pos_iff.1 <|
    Preorder.lt_of_lt_of_le (ofRat_pos (of_decide_eq_true h)) (least_le valid root (y - x))

theorem eq_sound (root : K.HasRoot t) (h : K.eq x y) : x.eval t = y.eval t := by
  have zero (p : Polynomial) (h : p.all (· = 0)) : p.eval t = 0 := by
    have := ofRat_zero (F := F)
    induction p <;> grind [Polynomial.eval]
  have : y.eval t - x.eval t = 0 := (eval_remainder root (y - x)).symm.trans (zero _ h)
  grind

end Corecheck.NumberField

# Work for the ALUs that no published source lists. Each form was timed among enough other
# instructions to keep the ALUs busy, on a Zen 4. Zen 3 has the same integer unit.
kind: instructions
isa: x86
origin: measured
credit: mixtures of instructions on Zen 4
corrections:
  - {form: "mov imd m32 | imd m64", also: 1*pALU0123}
  - {form: "[movsx, movsxd] mem gpr", also: 1*pALU0123}
  - {form: "[movd, movq, vmovd, vmovq, cvtsi2ss, cvtsi2sd] gpr xmm", also: 1*pALU0123}
  - {form: "[vcvtsi2ss, vcvtsi2sd] gpr xmm xmm", also: 1*pALU0123}
  # Flags on their way from the vector unit hold three.
  - {form: "[comiss, comisd, ucomiss, ucomisd, vcomiss, vcomisd, vucomiss, vucomisd, ptest, vptest] ...", also: 3*pALU0123}
  # Published figures are for a register whose upper elements are known to be zero.
  - {form: "[vcvtsi2ss, vcvtsi2sd, vcvtss2sd, vcvtsd2ss] * xmm xmm", between: {2 -> any: 3}}

#set page(margin: 25mm, numbering: "1")
#set text(font: ("New Computer Modern", "New Computer Modern Math", "Libertinus Serif"), size: 11pt, lang: "en")
#set par(justify: false, spacing: 1em)
#show heading.where(level: 1): set text(size: 17pt)
#show heading.where(level: 2): set block(above: 1.7em, below: 0.9em)
#show heading.where(level: 3): set block(above: 1.4em, below: 0.8em)
#show emph: it => text(fill: luma(35%), size: 0.9em, weight: "regular", it.body)
#set table(stroke: none, inset: (x: 0.6em, y: 0.4em))
#set table.hline(stroke: 0.5pt)
#set table.footer(repeat: false)
#show figure: it => context {
  set block(breakable: measure(it.body).height > 12cm)
  it
}
#show table: it => context {
  let natural = calc.max(160mm, measure(text(size: 10pt, it)).width)
  block(stroke: (y: 0.8pt), text(size: calc.max(6pt, 160mm / natural * 10pt), it))
}

// A formula that cannot be broken is scaled down to the page.
#show math.equation.where(block: true): it => context {
  let natural = measure(it).width
  if natural > 160mm { scale(160mm / natural * 100%, reflow: true, box(width: natural, it)) } else { it }
}


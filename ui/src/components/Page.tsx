import type { ReactElement, ReactNode } from "react";

type Props = { title: string; tools?: ReactNode; children: ReactNode };

export function Page({ title, tools, children }: Props): ReactElement {
  return (
    <section className="page" aria-label={title}>
      <header className="page-header">
        <h1>{title}</h1>
        {tools}
      </header>
      {children}
    </section>
  );
}
